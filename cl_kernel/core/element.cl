// Arithmetic that reads the same for the real and complex elements of BuildOptions. Sums, and products with a
// CLUMEN_REAL, need no function. A complex element holds its real part in x.

static inline CLUMEN_ELEMENT element_multiply(CLUMEN_ELEMENT a, CLUMEN_ELEMENT b) {
#if CLUMEN_COMPLEX
    return (CLUMEN_ELEMENT)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#else
    return a * b;
#endif
}

static inline CLUMEN_ELEMENT element_conjugate(CLUMEN_ELEMENT a) {
#if CLUMEN_COMPLEX
    a.y = -a.y;
#endif
    return a;
}

static inline CLUMEN_REAL element_magnitude(CLUMEN_ELEMENT a) {
    return length(a);
}
