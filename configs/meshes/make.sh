#!/bin/sh
# Writes the meshes in this folder from their formulas.
set -eu
cd "$(dirname "$0")"
export LC_ALL=C

awk 'function vertex(axis, side, i, j,    c, key, k, size) {
    c[axis] = side * n; c[(axis + 1) % 3] = i; c[(axis + 2) % 3] = j
    key = c[0] " " c[1] " " c[2]
    if (!(key in number)) {
        number[key] = ++count
        for (k = 0; k < 3; k++) {
            c[k] = sin((c[k] / n - 0.5) * pi / 2) / cos((c[k] / n - 0.5) * pi / 2)
            size += c[k] ^ 2
        }
        printf "v %.5f %.5f %.5f\n", c[0] / sqrt(size), c[1] / sqrt(size), c[2] / sqrt(size)
    }
    return number[key]
}
BEGIN {
    print "# A sphere of radius 1 about the origin: the faces of a cube, cut at equal angles and blown up."
    n = 20; pi = atan2(0, -1)
    for (axis = 0; axis < 3; axis++) for (side = 0; side < 2; side++) for (i = 0; i < n; i++) for (j = 0; j < n; j++) {
        a = vertex(axis, side, i, j); b = vertex(axis, side, i + 1, j)
        c3 = vertex(axis, side, i + 1, j + 1); d = vertex(axis, side, i, j + 1)
        print "f", a, side ? b : d, c3, side ? d : b
    }
}' > sphere.obj

awk 'function curve(t, p) {
    p[0] = 0.2 * (sin(t) + 2 * sin(2 * t)); p[1] = 0.14 * (2 * cos(2 * t) - cos(t)) + 0.34; p[2] = -0.18 * sin(3 * t)
}
BEGIN {
    print "# A tube round a trefoil knot, 1.3 long, that stands upright with two flat feet on y = 0."
    rings = 150; chords = 16; radius = 0.085; pi = atan2(0, -1)
    for (i = 0; i < rings; i++) {
        t = 2 * pi * i / rings
        curve(t, at); curve(t + 1e-4, ahead)
        for (k = 0; k < 3; k++) along[k] = ahead[k] - at[k]
        flat = sqrt(along[0] ^ 2 + along[1] ^ 2); whole = sqrt(flat ^ 2 + along[2] ^ 2)
        for (j = 0; j < chords; j++) {
            u = radius * cos(2 * pi * j / chords) / flat; v = radius * sin(2 * pi * j / chords) / (flat * whole)
            y = at[1] + u * along[0] - v * along[2] * along[1]
            printf "v %.4f %.4f %.4f\n", at[0] - u * along[1] - v * along[2] * along[0], (y > 0 ? y : 0), at[2] + v * flat ^ 2
        }
    }
    for (i = 0; i < rings; i++) for (j = 0; j < chords; j++) {
        here = i * chords + 1; there = (i + 1) % rings * chords + 1
        print "f", here + j, here + (j + 1) % chords, there + (j + 1) % chords, there + j
    }
}' > knot.obj

awk 'function blob(x, y, z, a, b, c, lean,    u, v) {
    u = x * cos(lean) + y * sin(lean); v = y * cos(lean) - x * sin(lean)
    return exp(-(sqrt((u / a) ^ 2 + (v / b) ^ 2 + (z / c) ^ 2) - 1) * (a < c ? a : c) / 0.02)
}
function depth(x, y, z,    sum) {
    z = z < 0 ? -z : z
    sum = blob(x - 0.08, y - 0.24, z, 0.34, 0.29, 0.26, 0) + blob(x + 0.16, y - 0.33, z, 0.17, 0.22, 0.18, 0)
    sum += blob(x + 0.28, y - 0.58, z, 0.18, 0.14, 0.13, 0.3) + blob(x - 0.45, y - 0.16, z, 0.08, 0.08, 0.08, 0)
    sum += blob(x + 0.14, y - 0.81, z - 0.1, 0.07, 0.19, 0.045, -0.45) + blob(x + 0.25, y - 0.04, z - 0.14, 0.14, 0.06, 0.06, 0)
    return y < 0.02 * log(sum + 1e-300) ? y : 0.02 * log(sum + 1e-300)
}
# Surface nets: the vertex of a cell is the mean of the points where the surface cuts its edges.
function vertex(c,    key, axis, corner, a, b, one, another, k, sum, cuts) {
    key = c[0] " " c[1] " " c[2]
    if (key in number) return number[key]
    for (axis = 0; axis < 3; axis++) for (corner = 0; corner < 4; corner++) {
        for (k = 0; k < 3; k++) a[k] = b[k] = c[k] + (k == axis ? 0 : k == (axis + 1) % 3 ? corner % 2 : int(corner / 2))
        b[axis]++; one = value(a); another = value(b)
        if ((one > 0) == (another > 0)) continue
        a[axis] += one / (one - another); cuts++
        for (k = 0; k < 3; k++) sum[k] += a[k]
    }
    sum[1] = (sum[1] / cuts - 0.5) * step
    printf "v %.4f %.4f %.4f\n", sum[0] / cuts * step, (sum[1] > 0.3 * step ? sum[1] : 0), sum[2] / cuts * step
    return number[key] = ++count
}
function value(c) { return depth(c[0] * step, (c[1] - 0.5) * step, c[2] * step) }
BEGIN {
    print "# A sitting hare, about 1 high, with a flat base on y = 0: ellipsoids, blended."
    step = 0.036
    for (i = -17; i < 18; i++) for (j = 0; j < 31; j++) for (l = -10; l < 10; l++) for (e = 0; e < 3; e++) {
        p[0] = i; p[1] = j; p[2] = l
        inside = value(p) > 0; p[e]++
        if (inside == (value(p) > 0)) continue
        p[e]--; first = vertex(p)
        p[(e + 1) % 3]--; second = vertex(p)
        p[(e + 2) % 3]--; third = vertex(p)
        p[(e + 1) % 3]++; fourth = vertex(p)
        print "f", first, inside ? second : fourth, third, inside ? fourth : second
    }
}' > hare.obj
