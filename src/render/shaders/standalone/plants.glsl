// What the standalone stages that draw plants share, beyond ../plants.glsl.
#include "gouraud.glsl"
VARYING(3) flat BETWEEN mediump vec3 plant_tint;
VARYING(4) flat BETWEEN highp vec2 layer_and_emission;
