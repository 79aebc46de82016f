/* Reads a run's report, and leaves what it shows in the page's title. */
const seen = [];
addEventListener("error", event => seen.push("error: " + event.message));

addEventListener("load", () => setTimeout(() => {
    const text = selector => document.querySelector(selector).textContent;
    seen.push(text("h1"), text(".remarks"), "first: " + text("h2"));
    const canvas = document.querySelector("#marked canvas"), {width, height} = canvas;
    const bytes = canvas.getContext("2d").getImageData(0, 0, width, height).data;
    /* The first and the last column that has this colour, in a row so far down. */
    const span = (colour, down) => {
        const row = bytes.subarray(4 * width * Math.round(down * height));
        const found = [...Array(width).keys()].filter(
            x => [0, 1, 2].every(k => Math.abs(row[4 * x + k] - parseInt(colour.substr(1 + 2 * k, 2), 16)) < 40));
        return [found[0], found.at(-1)];
    };
    const [left, right] = span("#6b7785", 0.1);
    for (const [kind, down] of [["probe", 0.8], ["effect", 0.28]]) {
        const [first, last] = span(MARK_COLOURS[kind], down);
        seen.push(`${kind} at ${+(((first + last) / 2 - left) / (right - left)).toFixed(2)}`);
    }
    seen.push(`${[...document.images].filter(image => !image.naturalWidth).length} broken images`);
    seen.push(`${performance.getEntriesByType("resource").length} requests`);
    seen.push(`${document.querySelectorAll("em").length} injected`);
    document.title = seen.join("; ");
}));
