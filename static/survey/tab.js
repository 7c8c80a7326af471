// On a shared computer, Back must not lead the next person to the last one's pages.
// It runs before the page is drawn, so that no code shows for a moment.
// Any answers that the last person could not send are sent from here.
{
  const { memory = "", step, study } = document.currentScript.dataset;
  const check = (cameBack) => {
    try {
      if (!cameBack) sessionStorage.holder = memory;
      else if (memory && (sessionStorage.holder ?? memory) !== memory) {
        document.documentElement.hidden = true;
        location.replace(study);
      }
      if (step === "completed" || step === "withdrawn") {
        for (const key of Object.keys(localStorage)) {
          if (key.startsWith(memory)) localStorage.removeItem(key);
        }
      }
      const isLeftOver = (key) => key.includes(" answer ") && !key.startsWith(`${memory} `);
      const leftovers = Object.keys(localStorage).filter(isLeftOver);
      if (leftovers.length) import("./leftovers.js").then((module) => module.sendLeftovers(leftovers));
    } catch {
      // Storage is blocked.
    }
  };
  check(performance.getEntriesByType("navigation")[0]?.type === "back_forward");
  addEventListener("pageshow", (event) => event.persisted && check(true));
}
