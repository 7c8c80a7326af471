// New study: choosing another column offers that column's values.

for (const row of document.querySelectorAll("[data-match]")) {
  const values = JSON.parse(row.closest("[data-values]").dataset.values);
  const [column, ...menus] = row.querySelectorAll("select");
  column.onchange = () => {
    for (const menu of menus) {
      const offered = (values[column.value] ?? []).map((value) => new Option(value, value));
      menu.replaceChildren(menu.options[0], ...offered);
      menu.value = "";
    }
  };
}
