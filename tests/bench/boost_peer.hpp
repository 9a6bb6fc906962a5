// What the timers of Boost's searches share.
#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <limits>
#include <vector>

struct Step {
    double cost;
};

using Vertex = unsigned;
using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Step, boost::no_property, Vertex, Vertex>;
constexpr double far = std::numeric_limits<double>::max();

struct Arrived {
};

template <typename Visitor> struct StopAtGoal : Visitor {
    Vertex goal;
    std::vector<Vertex> *touched;
    size_t *expanded;

    void discover_vertex(Vertex vertex, const Graph &) const
    {
        touched->push_back(vertex);
    }

    void examine_vertex(Vertex vertex, const Graph &) const
    {
        if (vertex == goal)
            throw Arrived{};
        ++*expanded;
    }
};

inline double cpu_seconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

inline void trace(const std::vector<Vertex> &parents, Vertex start, Vertex goal, std::vector<Vertex> &path)
{
    path.assign(1, goal);
    while (path.back() != start)
        path.push_back(parents[path.back()]);
}

// The whole of a main that takes one argument.
template <typename Work> int run(int count, const char *usage, Work work)
try {
    if (count != 2) {
        std::fprintf(stderr, "%s\n", usage);
        return 2;
    }
    work();
    return 0;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
