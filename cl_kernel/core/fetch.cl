// Copies up to four planes, one after another and without their padding. A shape is the pitch in floats, the
// width and the height; a plane that is not there has no width.
// A work-item takes 16 samples at a time, since a CPU's compiler would not.
#define COPY(plane, shape)                                                                          \
    for (int x = 16 * get_global_id(0); x < shape.y && y < shape.z; x += 16 * get_global_size(0)) { \
        global const float* from = plane + y * shape.x + x;                                         \
        global float* to = out + y * shape.y + x;                                                   \
        if (x + 16 <= shape.y)                                                                      \
            for (int i = 0; i < 16; ++i) to[i] = from[i];                                           \
        else                                                                                        \
            for (int i = 0; i < shape.y - x; ++i) to[i] = from[i];                                  \
    }                                                                                               \
    out += shape.y * shape.z

kernel void fetch(global const float* a, int4 a_shape, global const float* b, int4 b_shape,
                  global const float* c, int4 c_shape, global const float* d, int4 d_shape,
                  global float* restrict out) {
    const int y = get_global_id(1);
    COPY(a, a_shape);
    COPY(b, b_shape);
    COPY(c, c_shape);
    COPY(d, d_shape);
}
