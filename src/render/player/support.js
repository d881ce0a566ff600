// Says why the player cannot start. This runs before the rest, in syntax that old browsers can read.

function explainFailure(cause) {
  var advice = " Open the page in a current version of Chrome, Edge, Firefox or Safari.";
  document.getElementById("failure").textContent = cause + advice;
}

/** Whether the browser has all that the player needs. If not, the page names what it lacks. */
var isSupported = (function () {
  var features = {
    DecompressionStream: window.DecompressionStream,
    OffscreenCanvas: window.OffscreenCanvas,
    ResizeObserver: window.ResizeObserver,
    PointerEvent: window.PointerEvent,
    "Intl.ListFormat": window.Intl && Intl.ListFormat,
    roundRect: CanvasRenderingContext2D.prototype.roundRect,
    findLastIndex: Array.prototype.findLastIndex,
    replaceChildren: Element.prototype.replaceChildren
  };
  var missing = Object.keys(features).filter(function (name) {
    return !features[name];
  });
  if (missing.length > 0) explainFailure("This browser lacks " + missing.join(", ") + ", which the player needs.");
  return missing.length === 0;
})();

addEventListener("error", function (event) {
  var hasStarted = document.getElementById("story").textContent !== "";
  if (isSupported && !hasStarted) explainFailure("The player could not start (" + event.message + ").");
});
