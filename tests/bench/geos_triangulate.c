/* Times GEOS's constrained triangulation of a polygon that comes as one line of WKT. Prints CPU seconds and triangles.
 */
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    char *text = NULL;
    size_t capacity = 0;
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSWKTReader *reader = GEOSWKTReader_create_r(geos);
    GEOSGeometry *polygon = getline(&text, &capacity, stdin) > 0 ? GEOSWKTReader_read_r(geos, reader, text) : NULL;
    clock_t started = clock();
    GEOSGeometry *triangles = polygon ? GEOSConstrainedDelaunayTriangulation_r(geos, polygon) : NULL;
    if (triangles)
        printf("%.6f %d\n", (double)(clock() - started) / CLOCKS_PER_SEC, GEOSGetNumGeometries_r(geos, triangles));
    free(text);
    return triangles ? EXIT_SUCCESS : EXIT_FAILURE;
}
