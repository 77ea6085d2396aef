// Streamlit calls this whenever the component's data changes; the widget itself is made once.
export default function (component) {
  const { parentElement, data } = component;
  parentElement.widget ??= import(`${location.origin}${data.root}/static/${data.module}.js`).then(
    (module) => new module.default(parentElement.querySelector(".apo"), data.root),
  );
  const { widget } = parentElement;
  widget.then((mounted) => mounted.update(data, component));
  return () => {
    parentElement.widget = null;
    widget.then((mounted) => mounted.destroy());
  };
}
