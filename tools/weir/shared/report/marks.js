/* Draws a scene's marks over its picture, each with a label that keeps clear of the others. */

const MARK_COLOURS = {probe: "#c8283c", inlet: "#0b7d4f", outlet: "#b45f06", effect: "#7347b8"};

function paintMarks(canvas, run, view, marks) {
    const painter = new Painter(canvas, run, view), pen = canvas.getContext("2d");
    const unit = canvas.width / (canvas.clientWidth || canvas.width), gap = 7 * unit, height = 17 * unit;
    pen.font = `600 ${13 * unit}px system-ui, sans-serif`;
    pen.textBaseline = "middle";
    pen.lineCap = pen.lineJoin = "round";
    const stroke = (colour, trace) => {
        pen.beginPath();
        trace();
        for (const [style, width] of [["#ffffffb0", 3.6], [colour, 1.6]]) {
            [pen.strokeStyle, pen.lineWidth] = [style, width * unit];
            pen.stroke();
        }
    };
    const places = marks.map(mark => painter.project(mark.place));
    marks.forEach((mark, k) => stroke(MARK_COLOURS[mark.kind], () => {
        const ends = painter.project(mark.lines);
        for (let i = 0; i < ends.length; i += 6) {
            pen.moveTo(ends[i], ends[i + 1]);
            pen.lineTo(ends[i + 3], ends[i + 4]);
        }
        pen.moveTo(places[k][0] + 2.5 * unit, places[k][1]);
        pen.arc(places[k][0], places[k][1], 2.5 * unit, 0, 2 * Math.PI);
    }));

    const taken = places.map(([x, y]) => [x - gap / 2, y - gap / 2, gap, gap]);
    const isFree = ([x, y, w, h]) => x >= 0 && y >= 0 && x + w <= canvas.width && y + h <= canvas.height &&
        taken.every(([u, v, p, q]) => x >= u + p || u >= x + w || y >= v + q || v >= y + h);
    marks.forEach((mark, k) => {
        const [x, y] = places[k], text = mark.kind === "probe" ? mark.name : `${mark.kind} ${mark.name}`;
        const width = Math.min(pen.measureText(text).width, canvas.width / 3) + gap;
        const box = [-1, 0, -2, 1, -3, 2, -4, 3, -5, 4]
            .flatMap(row => [x + gap, x - gap - width].map(left => [left, y + (row + 0.5) * 1.3 * height - height / 2, width, height]))
            .find(isFree);
        if (!box)
            return;
        taken.push(box);
        stroke(MARK_COLOURS[mark.kind], () => {
            pen.moveTo(x, y);
            pen.lineTo(box[0] > x ? box[0] : box[0] + width, box[1] + height / 2);
        });
        pen.fillStyle = MARK_COLOURS[mark.kind];
        pen.fillRect(...box);
        pen.fillStyle = "#fff";
        pen.fillText(text, box[0] + gap / 2, box[1] + height / 2 + unit, width - gap);
    });
}
