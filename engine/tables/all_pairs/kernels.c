#include "engine/tables/all_pairs/kernels.h"

#include "engine/tables/all_pairs/internal.h"

#define NAME(x) portable_##x
#define TARGET
#define LANES 2
#define ACROSS 2
#define MIN(a, b) ((NAME(vector)){nav_min((a)[0], (b)[0]), nav_min((a)[1], (b)[1])})
#define LEAST(a, b) ((a) ^ (((a) ^ (b)) & (NAME(bounds))((b) < (a))))
#define SUM(vector, number, ones) ((vector) + (number))
#define ANY(mask) (((mask)[0] | (mask)[1]) != 0)
#define KEEP(vector) (void)(vector)
#include "engine/tables/all_pairs/kernels_body.h"

#ifdef __x86_64__
#include <immintrin.h>

#define NAME(x) avx2_##x
#define TARGET __attribute__((target("avx2")))
#define LANES 4
#define ACROSS 2
#define MIN(a, b) _mm256_min_pd(a, b)
#define LEAST(a, b) _mm256_min_epu16((__m256i)(a), (__m256i)(b))
#define SUM(vector, number, ones) ((vector) + (number))
#define ANY(mask) (!_mm256_testz_si256((__m256i)(mask), (__m256i)(mask)))
#define KEEP(vector) __asm__("" : "+x"(vector))
#include "engine/tables/all_pairs/kernels_body.h"

#define NAME(x) avx512_##x
#define TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#define LANES 8
#define ACROSS 4
#define MIN(a, b) _mm512_min_pd(a, b)
#define LEAST(a, b) _mm512_min_epu16((__m512i)(a), (__m512i)(b))
/* Times one, the multipliers add to the same bits, and leave the adders to MIN. */
#define SUM(vector, number, ones) _mm512_fmadd_pd(vector, ones, _mm512_set1_pd(number))
#define ANY(mask) (_mm512_test_epi64_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#define KEEP(vector) __asm__("" : "+v"(vector))
#include "engine/tables/all_pairs/kernels_body.h"
#endif

const nav_pairs_kernels *nav_pairs_kernels_at(size_t rank)
{
    static const nav_pairs_kernels versions[] = {
#ifdef __x86_64__
        {"avx512", avx512_close, avx512_relax, avx512_pull, avx512_push, avx512_choose, avx512_tighten, avx512_sift,
         avx512_shortfall},
        {"avx2", avx2_close, avx2_relax, avx2_pull, avx2_push, avx2_choose, avx2_tighten, avx2_sift, avx2_shortfall},
#endif
        {"portable", portable_close, portable_relax, portable_pull, portable_push, portable_choose, portable_tighten,
         portable_sift, portable_shortfall},
    };
#ifdef __x86_64__
    bool avx512 =
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    rank += avx512 ? 0 : __builtin_cpu_supports("avx2") ? 1 : 2;
#endif
    return rank < NAV_COUNT(versions) ? &versions[rank] : NULL;
}
