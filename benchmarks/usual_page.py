"""The page to beat: Streamlit's defaults, a slider, a scikit-learn refit and a Plotly heat map.

`?case=knn` takes the model from cases/knn.py, whose `usual` maps the slider's value, 1 to 50, to
one number for each row of the grid.
"""

import runpy
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_moons

usual = st.cache_resource(runpy.run_path)(
    f"{Path(__file__).parent}/cases/{st.query_params.case}.py"
)["usual"]
value = st.slider("Value", 1, 50, 25)
X, y = make_moons(300, noise=0.2, random_state=0)
xs, ys = np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 200).T
grid = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
surface = go.Heatmap(x=xs, y=ys, z=usual(X, y, grid, value).reshape(200, 200), showscale=False)
points = go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker={"color": y})
st.plotly_chart(go.Figure([surface, points], {"title": {"text": str(value)}}), key="plot")
