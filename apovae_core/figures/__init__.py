"""Pictures of a map: in Plotly, for print, and as an offline page."""
