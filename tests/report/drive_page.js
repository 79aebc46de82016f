/* Works the report's controls as a reader would, and leaves what happened in the page's title. */
const seen = [];
addEventListener("error", event => seen.push("error: " + event.message));

addEventListener("load", () => setTimeout(async () => {
    const panels = [...document.querySelectorAll("#player canvas")];
    const look = () => panels.map(canvas => canvas.toDataURL());
    const changedBy = async (name, act) => {
        const before = look();
        await act();
        seen.push(`${name} changes ${look().filter((picture, k) => picture !== before[k]).length}`);
    };
    const choose = (selector, property, value, event) => {
        const control = document.querySelector(selector);
        control[property] = value;
        control.dispatchEvent(new Event(event));
    };
    const holdsWater = canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
        .filter((red, at, bytes) => at % 4 === 0 && bytes[at + 2] > red + 60).length > 500;

    seen.push(`${panels.filter(holdsWater).length} panels of water`);
    seen.push(`${[...document.querySelectorAll(".snapshot canvas")].filter(holdsWater).length} snapshots`);
    await changedBy("time", () => choose("#player input", "value", 1000, "input"));
    await changedBy("field", () => choose("#player select", "selectedIndex", 2, "change"));
    await changedBy("dragging", () => panels.forEach(
        canvas => canvas.dispatchEvent(new PointerEvent("pointermove", {buttons: 1, movementX: 40}))));
    await changedBy("playing", () => {
        document.querySelector("#player button").click();
        return new Promise(resolve => setTimeout(resolve, 300));
    });
    document.querySelector("#player button").click();
    document.querySelectorAll(".numbers thead th")[1].click();
    seen.push("fewest particles: " + document.querySelector(".numbers tbody th").textContent);
    seen.push(`${[...document.images].filter(image => !image.naturalWidth).length} broken images`);
    seen.push(`${performance.getEntriesByType("resource").length} requests`);
    seen.push(`${document.querySelectorAll("em").length} injected`);
    document.title = seen.join("; ");
}));
