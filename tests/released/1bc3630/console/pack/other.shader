program Other;
void fixed_function() {}
