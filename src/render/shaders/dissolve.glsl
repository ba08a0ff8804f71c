// The dithered cross-fade between chunks and the LOD node that stands for them. Each sample has a threshold,
// and shows the one or the other by it. All instances share those, so what a sample sees is always
// a whole world with no gaps.

// A shader that names the sample mask must write it, so only one with CUTS_OUT gets cut_out().
#if !defined(VERTEX) && !defined(STANDALONE)
int kept_samples = -1;
#endif

#ifndef FADING
void dissolve() {}
#elif defined(VERTEX)
VARYING(8) flat out float threshold_shift;  // As ChunkInstance::dissolve.

void dissolve() { threshold_shift = instance_shift; }
#else
VARYING(8) flat in float threshold_shift;

void dissolve() {
    #ifdef STANDALONE
    float first = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
#else
// Interleaved gradient noise.
    float first = fract(52.9829189 * fract(dot(floor(gl_FragCoord.xy), vec2(0.06711056, 0.00583715))));
#endif
// Whole pixels, since ES 3.0 has no sample mask, and since that is cheaper.
#ifdef STANDALONE
    if (floor(first + threshold_shift) != 0.0) discard;
#elif defined(GL_ES)
    is_discarded = floor(first + threshold_shift) != 0.0;
#else
    // A pixel's samples are spread evenly, be there 2, 4 or 8.
    int mask = 0;
    for (int i = 0; i < 8; ++i) {
        float threshold = fract(first + float(bitfieldReverse(uint(i)) >> 29) / 8.0) + threshold_shift;
        if (threshold >= 0.0 && threshold < 1.0) mask |= 1 << i;
    }
    gl_SampleMask[0] = kept_samples = mask;
#endif
}
#endif

#ifdef CUTS_OUT
// An alpha test whose edge covers a part of a pixel's samples, so that it does not crawl. It follows dissolve().
void cut_out(float alpha, float least) {
#ifdef GL_ES
    if (alpha < least) discard;
#else
    float covered = clamp((alpha - least) / max(2.0 * least, 1e-3) + 0.5, 0.0, 1.0);
    int count = int(covered * frame.samples + 0.5);
    if (count == 0) discard;
    gl_SampleMask[0] = kept_samples & ((1 << count) - 1);
#endif
}
#endif
