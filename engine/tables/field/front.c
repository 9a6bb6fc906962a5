#include "engine/tables/field/front.h"

nav_status nav_front_advance(nav_front *front)
{
    for (size_t turn = 0; !front->done; turn++) {
        const nav_band *band;
        NAV_TRY(nav_bands_advance(&front->bands, &band));
        if (!band)
            break;
        NAV_TRY(front->accept(front, band));
        NAV_TRY(nav_scratch_spend(front->view->scratch, 4 + band->count));
        if (turn % 64 == 0 && front->build)
            nav_build_report(front->build, 0.95 * (double)front->accepted / (double)front->expected);
    }
    return front->view->status;
}

double nav_most_factor(const nav_view *view)
{
    double most = 1;
    for (size_t area = 0; view->area_factors && area <= nav_areas_count(view->map->areas); area++)
        most = isinf(view->area_factors[area]) ? most : nav_max(most, view->area_factors[area]);
    return most;
}
