#include "core/stage.cl"

INLINE floatv digital_gain(floatv in, Here at, Coefficients k) {
    return in * k[0];
}
