#include "slice_walk.h"

void walk_start(slice_walk *w, const slice_t *slice)
{
    w->slice = slice;
    w->first = w->count = 0;
}

bool walk_more(slice_walk *w)
{
    const slice_t *s = w->slice;
    w->first += w->count;
    if (w->first >= s->length)
        return false;
    const int last = s->rank - 1;
    int64_t at = s->offset, rest = w->first;
    for (int axis = last; rest && axis >= 0; rest /= s->shape[axis--])
        at += rest % s->shape[axis] * s->strides[axis];
    const int64_t left = s->shape[last] - (w->first ? w->first % s->shape[last] : 0);
    w->count = left < WALK_CHUNK ? (int)left : WALK_CHUNK;
    number_read(s->data, s->dtype, at, s->strides[last], w->count, w->x);
    return true;
}
