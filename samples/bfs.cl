// Breadth-first search of a graph whose node N has the edges from first_edges[N] up to
// first_edges[N + 1]. The host runs `expand` and `advance` in turn until `found` stays 0, as bfs.sh does.

// Marks the unvisited neighbours of the nodes at distance `level`.
kernel void expand(global const uint *first_edges, global const uint *edges, global const int *distances,
                   global uint *reached, int level) {
    uint node = get_global_id(0);
    if (distances[node] != level)
        return;
    for (uint edge = first_edges[node]; edge < first_edges[node + 1]; edge++)
        if (distances[edges[edge]] < 0)
            reached[edges[edge]] = 1;
}

// Makes the marked nodes the next level, and counts them.
kernel void advance(global int *distances, global const uint *reached, global uint *found, int level) {
    uint node = get_global_id(0);
    if (!reached[node])
        return;
    distances[node] = level + 1;
    atomic_inc(found);
}
