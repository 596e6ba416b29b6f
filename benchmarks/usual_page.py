"""The page to beat: Streamlit's defaults, a slider, a scikit-learn refit and a Plotly heat map.

job.npz holds the rows of the view that it is set against, and names a file in cases/. That file's
`usual` maps the slider's value, 1 to 50, to one number for each row of the grid.
"""

import runpy
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

with np.load("job.npz") as job:
    case, X, y = job["case"], job["X"], job["y"]
usual = st.cache_resource(runpy.run_path)(f"{Path(__file__).parent}/cases/{case}.py")["usual"]
value = st.slider("Value", 1, 50, 25)
ticks = np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 200).T
grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*ticks)])
answers = usual(X, y, grid, value)
if len(ticks) == 1:
    model, heights = go.Scatter(x=ticks[0], y=answers), y
else:
    model = go.Heatmap(x=ticks[0], y=ticks[1], z=answers.reshape(200, 200), showscale=False)
    heights = X[:, 1]
points = go.Scatter(x=X[:, 0], y=heights, mode="markers", marker={"color": y})
st.plotly_chart(go.Figure([model, points], {"title": {"text": str(value)}}), key="plot")
