// The peer of the grid searches: Boost's A* on a compressed sparse row graph of the open cells, with the octile
// heuristic, stopping at the goal. Its property maps are allocated once, and only what a search touched is reset.
//
// Usage: boost_astar MOVINGAI_MAP < QUERIES
//
// A digit in the map is an open cell of that cost. A query is "x y x y". It prints the CPU seconds, cost and expansions
// of each.
#include "boost_peer.hpp"

#include <boost/graph/astar_search.hpp>

#include <fstream>
#include <iostream>
#include <string>

namespace
{

struct Cell {
    int x, y;
};

constexpr Vertex blocked = std::numeric_limits<Vertex>::max();

struct Grid {
    int width = 0, height = 0;
    std::vector<Vertex> vertices; // by cell
    std::vector<Cell> cells;      // by vertex
    std::vector<double> costs;    // likewise

    Vertex at(int x, int y) const
    {
        return x < 0 || y < 0 || x >= width || y >= height ? blocked : vertices[y * width + x];
    }
};

Grid read_grid(const char *path)
{
    Grid grid;
    std::ifstream file(path);
    std::string word;
    file >> word >> word >> word >> grid.height >> word >> grid.width >> word;
    for (int y = 0; y < grid.height && file >> word; y++) {
        for (int x = 0; x < grid.width; x++) {
            bool weighted = word.at(x) >= '1' && word.at(x) <= '9';
            bool open = weighted || word.at(x) == '.' || word.at(x) == 'G' || word.at(x) == 'S';
            grid.vertices.push_back(open ? static_cast<Vertex>(grid.cells.size()) : blocked);
            if (!open)
                continue;
            grid.cells.push_back({x, y});
            grid.costs.push_back(weighted ? word.at(x) - '0' : 1);
        }
    }
    return grid;
}

Graph link_cells(const Grid &grid)
{
    std::vector<std::pair<Vertex, Vertex>> arcs;
    std::vector<Step> steps;
    for (auto [x, y] : grid.cells) {
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if ((!dx && !dy) || grid.at(x + dx, y + dy) == blocked || grid.at(x + dx, y) == blocked ||
                    grid.at(x, y + dy) == blocked)
                    continue;
                arcs.emplace_back(grid.at(x, y), grid.at(x + dx, y + dy));
                steps.push_back(
                    {(dx && dy ? M_SQRT1_2 : 0.5) * (grid.costs[arcs.back().first] + grid.costs[arcs.back().second])});
            }
        }
    }
    return {boost::edges_are_sorted, arcs.begin(), arcs.end(), steps.begin(), static_cast<Vertex>(grid.cells.size())};
}

struct Octile : boost::astar_heuristic<Graph, double> {
    const Cell *cells;
    Cell goal;

    double operator()(Vertex vertex) const
    {
        int across = std::abs(cells[vertex].x - goal.x), down = std::abs(cells[vertex].y - goal.y);
        return std::max(across, down) + (M_SQRT2 - 1) * std::min(across, down);
    }
};

void answer_queries(const Grid &grid)
{
    const Graph graph = link_cells(grid);
    std::vector<Vertex> parents(grid.cells.size()), touched, path;
    std::vector<double> costs(grid.cells.size(), far), ranks(grid.cells.size(), far);
    std::vector<boost::default_color_type> colours(grid.cells.size(), boost::white_color);
    for (Cell from{}, to{}; std::cin >> from.x >> from.y >> to.x >> to.y;) {
        double began = cpu_seconds(), cost = INFINITY;
        Vertex start = grid.at(from.x, from.y), goal = grid.at(to.x, to.y);
        size_t expanded = 0;
        Octile octile{{}, grid.cells.data(), to};
        costs.at(start) = 0;
        ranks[start] = octile(start);
        try {
            boost::astar_search_no_init(
                graph, start, octile, StopAtGoal<boost::default_astar_visitor>{{}, goal, &touched, &expanded},
                parents.data(), ranks.data(), costs.data(), get(&Step::cost, graph), colours.data(),
                get(boost::vertex_index, graph), std::less<>(), std::plus<>(), far, 0.0);
        } catch (const Arrived &) {
            cost = costs[goal];
            trace(parents, start, goal, path);
        }
        for (Vertex vertex : touched) {
            costs[vertex] = ranks[vertex] = far;
            colours[vertex] = boost::white_color;
        }
        touched.clear();
        std::printf("%.9f %.17g %zu\n", cpu_seconds() - began, cost, expanded);
    }
}

} // namespace

int main(int count, char **arguments)
{
    return run(count, "Usage: boost_astar MOVINGAI_MAP < QUERIES", [&] { answer_queries(read_grid(arguments[1])); });
}
