// clumen: pass pixels=luma group=8,4
kernel void p(global const float* in, global float* out, int width, int height, int pitch) {}
