#version 450
// Down is positive, whichever way up the target lies.
#define dFdy(value) (dFdy(value) * sfx_settings.y)
