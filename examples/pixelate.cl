// Pixelates the picture. A pass: a whole kernel, which may read and write anywhere.
//
// clumen: pass pixels=rgb group=GROUP_WIDTH,4
// clumen: param name=cell type=integer default=16 min=1 max=256 help="Side of a cell, in pixels"
// clumen: tune name=GROUP_WIDTH values=32,8,64

kernel void pixelate(global const float* in_r, global const float* in_g, global const float* in_b,
                     global float* out_r, global float* out_g, global float* out_b, int width, int height,
                     int pitch, int cell) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    const int from =
        min(y - y % cell + cell / 2, height - 1) * pitch + min(x - x % cell + cell / 2, width - 1);
    out_r[y * pitch + x] = in_r[from];
    out_g[y * pitch + x] = in_g[from];
    out_b[y * pitch + x] = in_b[from];
}
