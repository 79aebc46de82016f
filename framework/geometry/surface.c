#include "geometry/surface.h"

dpoint dpoint_from(const double at[3])
{
    return (dpoint){{at[0], at[1], at[2]}};
}

dpoint dpoint_of(point at)
{
    return (dpoint){{at.x, at.y, at.z}};
}

dpoint dpoint_scale(dpoint a, double factor)
{
    return (dpoint){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

dpoint dpoint_along(dpoint from, dpoint direction, double amount)
{
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += amount * direction.at[axis];
    return from;
}

dpoint dpoint_between(dpoint from, dpoint to)
{
    return dpoint_along(to, from, -1);
}

double dpoint_dot(dpoint a, dpoint b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

dpoint dpoint_cross(dpoint a, dpoint b)
{
    return (dpoint){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

double dpoint_length(dpoint a)
{
    return sqrt(dpoint_dot(a, a));
}

dpoint facet_normal(const surface *mesh, facet one)
{
    const dpoint *at = mesh->vertices.items;
    dpoint second = mesh->dimension == 2 ? (dpoint){{0, 0, 1}} : dpoint_between(at[one.corner[0]], at[one.corner[2]]);
    return dpoint_cross(dpoint_between(at[one.corner[0]], at[one.corner[1]]), second);
}

void facet_flip(const surface *mesh, facet *one)
{
    int32_t first = one->corner[0];
    one->corner[0] = one->corner[1];
    one->corner[1] = first;
    if (mesh->dimension == 2)
        one->corner[2] = first;
}

int keyed_compare(const void *one, const void *another)
{
    const keyed *a = one, *b = another;
    for (int k = 0; k < 3; k++)
        if (a->key[k] != b->key[k])
            return a->key[k] < b->key[k] ? -1 : 1;
    return a->index - b->index;
}

size_t keyed_run_end(const keyed *sorted, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && memcmp(sorted[end].key, sorted[first].key, sizeof sorted->key) == 0)
        end++;
    return end;
}

keyed *surface_edges(const surface *mesh)
{
    int32_t dimension = mesh->dimension, count = (int32_t)mesh->facets.count * dimension;
    keyed *edges = allocate(count, sizeof *edges, mesh->error);
    if (!edges)
        return NULL;
    for (int32_t k = 0; k < count; k++) {
        const facet *one = &mesh->facets.items[k / dimension];
        int32_t from = one->corner[k % dimension], to = dimension == 2 ? from : one->corner[(k + 1) % 3];
        edges[k] = (keyed){{one->layer, from < to ? from : to, from < to ? to : from}, k};
    }
    qsort(edges, count, sizeof *edges, keyed_compare);
    return edges;
}

bool edge_forward(const surface *mesh, keyed edge)
{
    if (mesh->dimension == 2)
        return edge.index % 2 == 0;
    return mesh->facets.items[edge.index / 3].corner[edge.index % 3] < edge.key[2];
}
