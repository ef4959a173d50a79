"""What a user brings: small models of each kind, and the command line."""

import numpy as np
import onnx
from typer.testing import CliRunner

from tailslate_services.cli import app


def models(*arguments, status=0):
    """Run `tailslate models` in this process."""
    result = CliRunner().invoke(app, ["models", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refusal(*arguments):
    """The error with which the command fails."""
    return models(*arguments, status=1).stderr.splitlines()[-1]


def graph(path, text, opset=17, **weights):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : {opset}]> g {text}')
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in weights.items())
    onnx.save(model, path)
    return path


def multiplier(folder, factor):
    text = "(float[N, 2] x) => (float[N, 2] y) { y = Mul(x, factor) }"
    return graph(folder / f"times{factor}.onnx", text, factor=np.float32([factor]))


def recommender(folder):
    """Several inputs, of which two have only the batch axis, as has the output."""
    random = np.random.default_rng(0)
    return graph(
        folder / "recommender.onnx",
        """(int64[N] user, int64[N] item, float[N, 2] context) => (float[N] rating) {
            taste = Gather(users, user)
            traits = Gather(items, item)
            mood = MatMul(context, moods)
            wish = Add(taste, mood)
            fit = Mul(wish, traits)
            rating = ReduceMean<axes = [1], keepdims = 0>(fit)
        }""",
        users=random.random((10, 4), np.float32),
        items=random.random((20, 4), np.float32),
        moods=random.random((2, 4), np.float32),
    )


def ratings_csv(folder):
    rows = [f"{n % 20},{n / 50},note,{n % 10},0.5" for n in range(50)]
    (folder / "rows.csv").write_text("\n".join(["item,context.0,remark,user,context.1", *rows]))
    return folder / "rows.csv"


def table(rows=300):
    features = np.random.default_rng(0).normal(size=(rows, 4)).astype(np.float32)
    score = features[:, 0] + features[:, 1] * features[:, 2] + 0.7
    features[::7, 1] = np.nan
    return features, score


def boosted(path, objective="binary:logistic", **options):
    import xgboost

    features, score = table()
    label = {"binary": score > 0, "multi": np.digitize(score, [0, 1])}.get(
        objective.partition(":")[0], abs(score)
    )
    data = xgboost.DMatrix(features, label, feature_names=["age", "spend", "visits", "pro"])
    booster = xgboost.train({"objective": objective, "nthread": 1, **options}, data, 10)
    booster.save_model(path)
    return booster


STEP = """
import numpy as np

def run(raw, plan):
    if (raw < 0).any():
        raise ValueError("amounts cannot be negative")
    return {"features": np.hstack([np.log1p(raw) - 1, plan == "pro"])}
"""
MANIFEST = """
[[step]]
python = "prepare.py"
inputs = { raw = "float32[3]", plan = "string[1]" }
outputs = { features = "float32[4]" }

[[step]]
model = "churn_trees"
inputs = { input__0 = "features" }
outputs = { output__0 = "risk" }
"""


def churn(folder):
    """Add the ensemble `churn`, of a Python step and XGBoost. Returns the booster."""
    booster = boosted(folder / "churn.json")
    (folder / "prepare.py").write_text(STEP)
    (folder / "churn.toml").write_text(MANIFEST)
    models("add", "churn_trees", folder / "churn.json")
    models("add", "churn", folder / "churn.toml")
    return booster
