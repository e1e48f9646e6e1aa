// From each key's own timestamp to just after the frame that shows its result.
window.timings = { keys: [], submits: [] };
{
  const afterPaint = (then) =>
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = then;
      channel.port2.postMessage(null);
    });
  const title = () => document.querySelector(".editor-bar h1, .idle h1")?.textContent;
  addEventListener(
    "keydown",
    ({ key, timeStamp }) => {
      const submits = key === "Enter" && document.querySelector(".finish.current");
      const before = title();
      const check = () => {
        if (submits && [before, undefined].includes(title())) afterPaint(check);
        else timings[submits ? "submits" : "keys"].push(performance.now() - timeStamp);
      };
      afterPaint(check);
    },
    true,
  );
}
