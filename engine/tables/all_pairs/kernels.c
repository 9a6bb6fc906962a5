#include "engine/tables/all_pairs/kernels.h"

#include "engine/search/steps.h"

#define NAME(x) portable_##x
#define TARGET
#define LANES 2
#define ACROSS 2
#define MIN(a, b) ((NAME(vector)){nav_min((a)[0], (b)[0]), nav_min((a)[1], (b)[1])})
#include "engine/tables/all_pairs/kernels_body.h"

#ifdef __x86_64__
#include <immintrin.h>

#define NAME(x) avx2_##x
#define TARGET __attribute__((target("avx2")))
#define LANES 4
#define ACROSS 2
#define MIN(a, b) _mm256_min_pd(a, b)
#include "engine/tables/all_pairs/kernels_body.h"

#define NAME(x) avx512_##x
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define LANES 8
#define ACROSS 4
#define MIN(a, b) _mm512_min_pd(a, b)
#include "engine/tables/all_pairs/kernels_body.h"
#endif

const nav_pairs_kernels *nav_pairs_kernels_at(size_t rank)
{
    static const nav_pairs_kernels versions[] = {
#ifdef __x86_64__
        {"avx512", avx512_close, avx512_relax, avx512_claim},
        {"avx2", avx2_close, avx2_relax, avx2_claim},
#endif
        {"portable", portable_close, portable_relax, portable_claim},
    };
#ifdef __x86_64__
    rank += __builtin_cpu_supports("avx512dq") ? 0 : __builtin_cpu_supports("avx2") ? 1 : 2;
#endif
    return rank < NAV_COUNT(versions) ? &versions[rank] : NULL;
}
