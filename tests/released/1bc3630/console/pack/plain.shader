program Plain;
void fixed_function() { pass p; submit_quad(p); }
