/* The variants side by side, on one time slider, with one colour scale and one viewpoint. */

class Player {
    constructor(data) {
        this.data = data;
        this.view = {azimuth: data.azimuth, elevation: data.elevation,
                     field: Math.max(0, data.fields.findIndex(field => field.first))};
        this.times = [...new Set(data.runs.flatMap(run => run.frames.map(frame => frame.time)))].sort((a, b) => a - b);
        this.aspect = Math.min(1.2, Math.max(0.2, ...data.runs.map(run => {
            const [width, height] = extentOf(run, this.view);
            return height / width;
        })));
        const root = document.getElementById("player");
        this.addControls(make("div", root, {className: "controls"}));
        this.panels = this.addPanels(root);
        this.snapshots = [...document.querySelectorAll(".snapshot")].map(
            element => ({time: Number(element.dataset.time), panels: this.addPanels(element)}));
        const scene = document.getElementById("marked");
        if (scene) {
            scene.replaceChildren();
            this.snapshots.push({time: 0, panels: this.addPanels(scene, data.runs.slice(0, 1), data.marks)});
        }
        addEventListener("resize", () => this.paintAll());
        this.paintAll();
    }

    addControls(bar) {
        this.button = make("button", bar, {textContent: "Play", onclick: () => this.play(!this.timer)});
        this.slider = make("input", bar, {type: "range", min: 0, max: this.times.length - 1, ariaLabel: "Time",
                                          value: Math.floor(this.times.length / 4), oninput: () => this.paintNow()});
        this.clock = make("output", bar);
        const menu = make("select", bar, {ariaLabel: "Field"});
        for (const field of this.data.fields)
            make("option", menu, {textContent: field.label});
        menu.selectedIndex = this.view.field;
        menu.onchange = () => {
            this.view.field = menu.selectedIndex;
            this.paintAll();
        };
        const scale = make("div", bar, {className: "scale"});
        this.low = make("span", scale);
        const stops = this.data.palette.filter((_, level) => level % 15 === 0);
        make("i", scale).style.background =
            `linear-gradient(90deg, ${stops.map(colour => "#" + colour.toString(16).padStart(6, "0"))})`;
        this.high = make("span", scale);
        if (this.data.runs.some(run => run.dimension === 3))
            make("span", bar, {className: "note", textContent: "Drag to turn"});
    }

    addPanels(parent, runs = this.data.runs, marks = []) {
        const grid = make("div", parent, {className: "panels"}), count = runs.length;
        const aspect = count === 1 ? Math.min(0.45, this.aspect) : this.aspect;
        grid.style.setProperty("--columns", count === 4 && this.aspect < 0.6 ? 2 : count <= 4 ? count
                                            : count <= 6 || count === 9 ? 3 : count <= 16 ? 4 : 5);
        return runs.map(run => {
            const panel = make("div", grid, {className: "panel"}), caption = make("p", panel);
            make("i", caption, {className: "mark"}).style.color = run.colour;
            make("b", caption, {textContent: run.label, title: run.label});
            const remark = make("small", caption), canvas = make("canvas", panel);
            canvas.style.aspectRatio = 1 / aspect;
            caption.style.display = this.data.runs.length > 1 ? "" : "none";
            if (run.dimension === 3)
                this.letTurn(canvas);
            return {run, canvas, remark, aspect, marks};
        });
    }

    letTurn(canvas) {
        canvas.className = "solid";
        canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
        canvas.onpointerup = () => this.paintAll();
        canvas.onpointermove = event => {
            if (!event.buttons)
                return;
            this.view.azimuth -= 0.5 * event.movementX;
            this.view.elevation = Math.max(-90, Math.min(90, this.view.elevation + 0.5 * event.movementY));
            const snapshot = this.snapshots.find(({panels}) => panels.some(panel => panel.canvas === canvas));
            snapshot ? this.paint(snapshot.panels, snapshot.time) : this.paintNow();
        };
    }

    /* A run shows its frame nearest to the time, and says so if it ended before then. */
    paint(panels, time) {
        for (const {run, canvas, remark, aspect, marks} of panels) {
            const frame = run.frames.reduce((a, b) => Math.abs(b.time - time) < Math.abs(a.time - time) ? b : a);
            const end = run.frames.at(-1).time;
            remark.textContent = time > end ? `${run.failed ? "failed" : "ended"} at ${+end.toPrecision(3)} s` : "";
            canvas.width = Math.max(1, Math.min(2000, canvas.clientWidth * Math.max(1.5, devicePixelRatio)));
            canvas.height = Math.max(1, canvas.width * aspect);
            paintFrame(canvas, run, frame, this.view, this.data.palette);
            if (marks.length)
                paintMarks(canvas, run, this.view, marks);
        }
    }

    paintNow() {
        const time = this.times[this.slider.value];
        this.clock.textContent = `t = ${+time.toPrecision(4)} s`;
        this.paint(this.panels, time);
    }

    paintAll() {
        const {low, high} = this.data.fields[this.view.field];
        const digits = Math.min(9, 3 + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low)))) || 3);
        this.low.textContent = +(Math.abs(low) < (high - low) / 1000 ? 0 : low).toPrecision(digits);
        this.high.textContent = +high.toPrecision(digits);
        this.paintNow();
        for (const {panels, time} of this.snapshots)
            this.paint(panels, time);
    }

    play(on) {
        const advance = () => {
            this.slider.value = (Number(this.slider.value) + 1) % this.times.length;
            this.paintNow();
        };
        clearInterval(this.timer);
        this.timer = on ? setInterval(advance, Math.max(33, Math.min(250, 5000 / this.times.length))) : 0;
        this.button.textContent = on ? "Pause" : "Play";
    }
}

addEventListener("DOMContentLoaded", () => {
    const frames = document.getElementById("frames");
    if (frames)
        new Player(JSON.parse(frames.textContent));
});
