# Draws one case for docs/validation.md. tools/validate sets `name`, and `results`, the folder of the runs' curves.
curve(row, which) = sprintf("< sed -n 's/^%s //p' '%s/%s-%d'", which, results, name, row)
landmarks(file) = sprintf("< sed -n '/^[0-9]/s/,/ /p' configs/validation/references/%s.csv", file)
if (name eq 'still-tank' || name eq 'solvers') { exit }

set terminal pngcairo size (name eq 'lobovsky' ? 900 : 520), 320 font ',10' noenhanced
set output 'docs/images/validation-'.name.'.png'
set border 3 linecolor '#666666'
set tics nomirror
set key top left Left reverse samplen 2
set linetype 1 linecolor '#0072b2' linewidth 1.5 pointtype 7 pointsize 0.4
set linetype 2 linecolor '#d55e00' linewidth 1.5
set linetype 3 linecolor '#009e73' linewidth 1.5
set linetype 4 linecolor '#999999' linewidth 1.5
set linetype 5 linecolor '#cc79a7' linewidth 1.5
set style line 10 linecolor 'black' pointtype 6 pointsize 1.2 linewidth 1.2
set style data lines

if (name eq 'still-wedge') {
    set xlabel 'depth / H'; set ylabel 'pressure error, % of ρgH'
    plot [0:1][-0.2:0.3] curve(1, 'error') with points pointsize 0.15 title 'particles at 4 s', 0 linestyle 10 title 'exact'
}
if (name eq 'standing-wave') {
    set xlabel 'periods'; set ylabel 'kinetic energy, over that at the start'; set key horizontal
    plot [0:10.3][0:1.2] curve(1, 'energy') title '50 deep', curve(4, 'energy') title 'wcsph, 25 deep'
}
if (name eq 'travelling-wave') {
    set xlabel 'time, s'; set ylabel 'level after three wavelengths, m'; set key horizontal
    plot [0:9][0.34:0.48] curve(1, 'three') title 'consistent', curve(2, 'three') title 'wcsph'
}
if (name eq 'regular-wave') {
    set xlabel 'time, s'; set ylabel 'level after three wavelengths, m'; set key horizontal
    plot [4:19.5][0.34:0.48] curve(1, 'level') title 'weir', curve(1, 'stokes') linestyle 10 linewidth 0.8 title 'Stokes'
}
if (name eq 'sea-wall') {
    set xlabel 'period'; set ylabel 'error of the incoming height, %'; set key horizontal
    plot [1:30][-100:45] curve(1, 'incoming') title 'absorbing', curve(3, 'incoming') title 'not absorbing'
}
if (name eq 'solitary-wave') {
    set xlabel 'time, s'; set ylabel 'level at 5 m, m'; set key horizontal
    plot [2:14][0.38:0.53] curve(1, 'level') title 'weir', curve(1, 'exact') with points linestyle 10 pointsize 0.6 \
        title 'Boussinesq'
}
if (name eq 'jonswap') {
    set xlabel 'frequency, Hz'; set ylabel 'spectral density, cm²/Hz'; set key top right
    plot [0.2:2] curve(1, 'spectrum') with linespoints title 'weir', curve(1, 'exact') linestyle 10 title 'JONSWAP'
}
if (name eq 'taylor-green') {
    set xlabel 'time, s'; set ylabel 'velocity error, %'; set logscale y; set key horizontal
    plot [0:2][0.01:1000] for [row = 1:4] curve(row, 'error') title word('32 64 128 wcsph', row)
}
if (name eq 'poiseuille' || name eq 'couette') {
    set xlabel 'y / W'; set ylabel 'speed, m/s'
    plot [0:1][0:1.2] curve(1, 'exact') linestyle 10 linewidth 0.8 title 'exact at 0.025, 0.1, 0.2 and 1 s', \
        curve(1, 'particles') with points linetype 1 pointsize 0.6 title 'particles'
}
if (name[1:8] eq 'buoyancy') {
    set xlabel 'time, s'; set ylabel 'lift / ρgV'
    plot [0:][0.9:1.1] curve(1, 'lift') title '10 across', curve(2, 'lift') title '6 across', 1 linestyle 10 title 'exact'
}
if (name[1:6] eq 'cavity') {
    set xlabel 'place along the centre line, m'; set ylabel 'velocity, m/s'
    plot [0:1] curve(1, 'u') title 'u against y', curve(1, 'v') title 'v against x', \
        landmarks(name.'-u') with points linestyle 10 title 'Ghia et al.', \
        landmarks(name.'-v') with points linestyle 10 notitle
}
if (name eq 'martin-moyce') {
    set xlabel 'T = t √(2g/a)'; set ylabel 'Z = front / a'
    delay = real(system(sprintf("sed -n 's/^figure delay //p' '%s/%s-1'", results, name)))
    plot [0:3.5] curve(1, 'front') title 'weir', '' using ($1 + delay):2 title 'aligned at Z = 1.44', \
        landmarks('martin-moyce-front') with points linestyle 10 title 'Martin and Moyce'
}
if (name eq 'ritter') {
    set xlabel 't √(g/H)'; set ylabel 'discharge, over that of Ritter'; set key bottom right
    plot [0:12][0:1.2] curve(2, 'discharge') title '20 deep', curve(1, 'discharge') title '10 deep', 1 linestyle 10 title 'Ritter'
}
if (name eq 'inlet-channel') {
    set xlabel 'x, m'; set ylabel 'pressure, Pa'; set key top right
    plot [0:0.6] curve(1, 'pressure') with points pointsize 0.15 title 'particles at 8 s', 120 * (0.6 - x) linestyle 10 linewidth 0.8 title 'exact'
}
if (name eq 'cylinder') {
    set xlabel 'time, s'; set ylabel 'drag coefficient'; set key horizontal
    plot [0:8][4:7] curve(1, 'drag') title '20 across', curve(2, 'drag') title '10 across', 5.5795 linestyle 10 title 'reference'
}
if (name eq 'vortex-street') {
    set xlabel 'time, s'; set ylabel 'coefficient'; set key horizontal
    plot [0:4.5][-1.5:4.5] curve(1, 'drag') title 'drag', curve(1, 'lift') title 'lift', \
        3.23 linestyle 10 linewidth 0.8 title 'reference', 1 linestyle 10 linewidth 0.8 notitle
}
if (name eq 'weir') {
    set xlabel 'x, m'; set ylabel 'y, m'; set size ratio -1; set key top right
    set object polygon from 0.8,0 to 0.85,0 to 0.85,0.14 to 0.8,0.2 to 0.8,0 fillcolor '#999999' fillstyle solid
    plot [0.4:1.15][0:0.4] curve(1, 'particles') with points pointsize 0.2 notitle, \
        (x < 0.8 ? 0.3 : NaN) linestyle 10 linewidth 0.8 title "Rehbock's head"
}
if (name eq 'slot') {
    set xlabel 'time, s'; set ylabel 'discharge / w √(2gh)'; set key bottom right
    plot [0:0.7][0:0.8] for [row = 1:3] curve(row, 'contraction') title word('24 12 6', row).' across', 0.61 linestyle 10 title '0.61'
}
if (name eq 'lobovsky') {
    set multiplot layout 1, 2
    set xlabel 'T = t √(g/H)'; set ylabel 'travel / H'
    plot [0:2.6] for [row = 1:5] curve(row, 'front') title word('consistent wcsph pcisph iisph dfsph', row), \
        landmarks('lobovsky-front') with points linestyle 10 title 'Lobovsky et al.'
    set ylabel 'pressure at sensor 1 / ρgH'; set key top right
    plot [2:5.7] curve(1, 'pressure') linewidth 0.8 title 'consistent', \
        '< printf "2.458 2.65\n4.5 0.704\n"' with points linestyle 10 title 'measured peak and plateau'
    unset multiplot
}
if (name[1:9] eq 'kleefsman') {
    set xlabel 'time, s'; set ylabel 'P1 over 10 ms, kPa'
    spacings = name eq 'kleefsman' ? '0.02' : '0.02 0.01 0.005'
    plot [0.34:] for [row = 1:words(spacings)] curve(row, 'pressure') title word(spacings, row).' m', \
        '< printf "0.394 1\n0.419 10.11\n"' with points linestyle 10 title 'measured'
}
if (name eq 'sloshing') {
    set xlabel 'time, s'; set ylabel 'pressure, kPa'
    plot [0:6.2][0:8] curve(1, 'pressure') linewidth 0.8 title 'weir', \
        '< printf "2.375 0.5\n4.067 0.5\n5.671 0.5\n"' with points linestyle 10 title 'measured impacts'
}
if (name eq 'drop') {
    set xlabel "time, in Rayleigh's periods"; set ylabel 'mean of x² − y², over R²'; set key horizontal; set grid xtics
    plot [0:4.4][-0.12:0.15] curve(1, 'stretch') title '20 spacings in radius', curve(2, 'stretch') title '10'
}
if (name eq 'sessile-drop') {
    set xlabel 'mm'; set size ratio -1; set key horizontal
    plot [-3.2:3.2][0:3.4] for [row = 1:3:2] curve(row, 'particles') with points linetype row pointtype 7 pointsize 0.4 \
        title word('60° 90° 135°', row), for [row = 1:3:2] curve(row, 'exact') linestyle 10 title row == 1 ? 'exact' : ''
}
if (name eq 'tracer') {
    set xlabel 'x, m'; set ylabel 'ink at 1 s'; set key top right
    plot [0.2:0.8][0:1.05] erfc((x - 0.5) / (2 * sqrt(0.004))) / 2 linestyle 10 linewidth 0.8 title 'exact', \
        curve(1, 'particles') with points linetype 1 pointsize 0.6 title 'particles'
}
if (name eq 'bingham' || name eq 'smagorinsky') {
    set xlabel 'y / W'; set ylabel 'speed, m/s'; set key bottom center
    plot [0:1][0:] curve(1, 'exact') linestyle 10 linewidth 0.8 title 'exact', \
        curve(1, 'particles') with points linetype 1 pointsize 0.6 title 'particles'
}
if (name eq 'floating-box') {
    set xlabel 'time, s'; set ylabel 'error of the draught, spacings'; set key top right
    plot [0:20][-1:1] curve(4, 'error') linetype 4 linewidth 0.8 title 'let go high', curve(5, 'error') linetype 3 title 'wcsph', \
        curve(2, 'error') linetype 2 title '0.1', curve(1, 'error') linetype 1 title '0.5'
}
if (name eq 'turning-bar') {
    set xlabel 'time, s'; set ylabel 'heel, degrees'; set key horizontal; set ytics 45
    plot [0:20][-30:110] curve(1, 'heel') title 'square', curve(2, 'heel') title 'twice as wide'
}
if (name eq 'added-mass') {
    set xlabel 'time, s'; set ylabel 'speed over the exact acceleration, s'
    plot [0:0.1] for [row = 1:4] curve(row, 'speed') title word('0.5 0.1 2 10', row), x linestyle 10 linewidth 0.8 title 'exact'
}
if (name eq 'kramer-sphere') {
    set xlabel 't / 0.7561 s'; set ylabel 'heave over the drop'; set key top right horizontal
    plot [0:1.75][-1:1.1] curve(1, 'heave') title 'weir', landmarks(name) with points linestyle 10 title 'Kramer et al.'
}
if (name eq 'yettou-wedge') {
    set xlabel 'time, ms'; set ylabel 'speed, m/s'; set key top right
    plot [0:40][0:5.5] curve(1, 'speed') title '78.3 kg/m', curve(2, 'speed') title '94 kg/m', \
        landmarks(name) with points linestyle 10 title 'Yettou et al.'
}
if (name eq 'sinking-block') {
    set xlabel 'time, s'; set ylabel 'gap to the floor, spacings'; set key top right
    plot [0:1.5][-2:] curve(1, 'gap') title '20 across', curve(2, 'gap') title '10 across, flat'
}
