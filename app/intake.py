"""Taking a viewer's file or pasted text, and showing how it was read."""

import hashlib

import streamlit as st

from apovae.app import hosting
from apovae.app.idling import release_uploads
from apovae.app.messages import plain, without_flags
from apovae.app.viewer import Document, Upload, viewer
from apovae_core.sources import beside
from apovae_core.text.reading import EXTENSIONS, ReadOptions, limits, read_bytes

_PREVIEWED = 200
_PASTED = "pasted text"
_ENCODINGS = ["utf-8", "windows-1252", "utf-16", "gb18030", "shift_jis", "windows-1251"]


def take_upload() -> None:
    file_key, paste_key = f"file/{viewer().intake}", f"paste/{viewer().intake}"
    megabytes = limits.MAX_BYTES // 2**20

    def keep(name: str, content: bytes) -> None:
        viewer().upload = Upload(
            name, content, hashlib.sha256(name.encode() + content).hexdigest()[:16]
        )
        if hosting.is_public():
            release_uploads()

    def keep_file() -> None:
        if file := st.session_state[file_key]:
            keep(file.name, file.getvalue())

    def keep_pasted() -> None:
        if text := st.session_state[paste_key].strip():
            keep(_PASTED, text.encode(errors="replace"))
        else:
            st.toast("The box is empty. Paste some sentences into it first.")

    uploading, pasting = st.tabs(["Upload a file", "Paste text"])
    uploading.file_uploader(
        "A file of sentences",
        list(EXTENSIONS),
        key=file_key,
        on_change=keep_file,
        max_upload_size=megabytes,
        label_visibility="collapsed",
    )
    with pasting.form("paste", border=False):
        st.text_area("One sentence a line, or prose", key=paste_key, height=160)
        st.form_submit_button("Read it", on_click=keep_pasted)
    idle = f", as do {hosting.IDLE_MINUTES} idle minutes" * hosting.is_public()
    st.caption(
        f"Up to {megabytes} MB unpacked and {limits.MAX_ROWS:,} rows. Only this tab sees it, "
        f"unless you train on it. It is kept in memory, so a reload starts afresh{idle}."
    )


def read_upload(upload: Upload) -> None:
    """Replaces the viewer's document, unless the upload cannot be read."""
    document = viewer().document
    slot = st.container(horizontal=True, vertical_alignment="bottom")
    keys = {name: f"{name}/{upload.id}" for name in ("column", "encoding", "split")}
    chosen = {name: st.session_state.get(key) for name, key in keys.items()}
    encoding = "utf-8" if upload.name == _PASTED else chosen["encoding"]
    wanted = hashlib.sha256(
        repr((upload.id, chosen["column"], encoding, bool(chosen["split"]))).encode()
    ).hexdigest()[:16]
    try:
        if document is None or document.id != wanted:
            options = ReadOptions(
                chosen["column"], None, encoding, "sentences" if chosen["split"] else "lines"
            )
            with st.spinner("Reading…"):
                reading = read_bytes(upload.content, _file_name(upload), options)
            document = viewer().document = Document(
                upload, reading, wanted, _arguments(upload, options)
            )
    finally:  # a failure may be mended by one of these
        with slot:
            _show_options(keys, document if document and document.upload.id == upload.id else None)


def _file_name(upload: Upload) -> str:
    return f"{_PASTED}.txt" if upload.name == _PASTED else upload.name


def _arguments(upload: Upload, options: ReadOptions) -> list[str]:
    name, usual = _file_name(upload), vars(ReadOptions())
    flags = [f"--{key}={value}" for key, value in vars(options).items() if value != usual[key]]
    return [f"./{name}" if name.startswith("-") else name, *flags]


def _show_options(keys: dict[str, str], document: Document | None) -> None:
    if document and document.reading.column_choices:
        st.selectbox(
            "Column",
            document.reading.column_choices,
            index=None,
            placeholder=document.reading.column,
            key=keys["column"],
            persist_state="session",
        )
    st.selectbox(
        "Encoding",
        _ENCODINGS,
        index=None,
        placeholder="Detected",
        accept_new_options=True,
        key=keys["encoding"],
        persist_state="session",
    )
    st.toggle("Split into sentences", key=keys["split"], persist_state="session")


def show_reading(document: Document) -> None:
    reading = document.reading
    column = f", column **{plain(reading.column)}**" if reading.column else ""
    st.markdown(f"From **{plain(document.upload.name)}**{column}")
    counts = {
        "Sentences": len(reading.texts),
        "Blank, skipped": reading.skipped,
        "Repeated, kept": reading.repeated,
    }
    for place, (label, count) in zip(st.columns(3), counts.items(), strict=True):
        place.metric(label, f"{count:,}")
    for note in reading.notes:
        st.info(plain(without_flags(note)))
    first = slice(_PREVIEWED)
    preview = beside(
        {"row": reading.rows[first], "text": reading.texts[first]},
        reading.columns[first].astype("str"),
    )
    st.dataframe(preview, hide_index=True, height=min(35 * len(preview) + 38, 560))
