return {
schema=1,
parameters={}
}
