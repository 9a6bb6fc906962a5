// The peer on graphs: Boost's Dijkstra on a compressed sparse row graph, stopping at the goal. Its property maps are
// allocated once, and only what a search touched is reset.
//
// Usage: boost_dijkstra DIMACS_GRAPH < QUERIES
//
// A query is two nodes, from 1. It prints the CPU seconds, cost and expansions of each.
#include "boost_peer.hpp"

#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include <fstream>
#include <iostream>
#include <string>

namespace
{

Graph read_graph(const char *path)
{
    std::ifstream file(path);
    std::string word;
    Vertex count = 0;
    std::vector<std::pair<Vertex, Vertex>> arcs;
    std::vector<Step> steps;
    file >> word >> word >> count >> word;
    Step step{};
    for (Vertex from = 0, to = 0; file >> word >> from >> to >> step.cost;) {
        arcs.emplace_back(from, to);
        steps.push_back(step);
    }
    return {boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), steps.begin(), count + 1};
}

void answer_queries(const Graph &graph)
{
    std::vector<Vertex> parents(num_vertices(graph)), touched, path;
    std::vector<double> costs(num_vertices(graph), far);
    for (Vertex start = 0, goal = 0; std::cin >> start >> goal; touched.clear()) {
        double began = cpu_seconds(), cost = INFINITY;
        size_t expanded = 0;
        costs.at(start) = 0;
        try {
            boost::dijkstra_shortest_paths_no_color_map_no_init(
                graph, start, parents.data(), costs.data(), get(&Step::cost, graph), get(boost::vertex_index, graph),
                std::less<>(), std::plus<>(), far, 0.0,
                StopAtGoal<boost::default_dijkstra_visitor>{{}, goal, &touched, &expanded});
        } catch (const Arrived &) {
            cost = costs[goal];
            trace(parents, start, goal, path);
        }
        for (Vertex vertex : touched)
            costs[vertex] = far;
        std::printf("%.9f %.17g %zu\n", cpu_seconds() - began, cost, expanded);
    }
}

} // namespace

int main(int count, char **arguments)
{
    return run(count, "Usage: boost_dijkstra DIMACS_GRAPH < QUERIES",
               [&] { answer_queries(read_graph(arguments[1])); });
}
