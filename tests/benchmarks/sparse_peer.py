"""GPyTorch's sparse GP (SGPR), with 500 learned inducing points and 100 steps of Adam.

Standard input has rows of six coordinates and a value; the last 1,000 are held out.
"""

import json
import sys
import time

import gpytorch
import numpy as np
import torch


class SparseProcess(gpytorch.models.ExactGP):
    def __init__(self, points: torch.Tensor, values: torch.Tensor) -> None:
        super().__init__(points, values, gpytorch.likelihoods.GaussianLikelihood())
        kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel(ard_num_dims=points.shape[1]))
        self.mean = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.InducingPointKernel(kernel, points[:500].clone(), self.likelihood)

    def forward(self, points: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
        return gpytorch.distributions.MultivariateNormal(self.mean(points), self.kernel(points))


def main() -> None:
    torch.set_num_threads(1)
    rows = torch.from_numpy(np.loadtxt(sys.stdin))
    points, values, held = rows[:-1000, :-1], rows[:-1000, -1], rows[-1000:]
    start = time.process_time()
    standardized = (values - values.mean()) / values.std()
    model = SparseProcess(points, standardized).double()
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    # Points in the unit cube need shorter steps than the other parameters.
    others = [parameter for parameter in model.parameters() if parameter is not model.kernel.inducing_points]
    optimizer = torch.optim.Adam([{"params": others}, {"params": model.kernel.inducing_points, "lr": 0.01}], lr=0.1)
    for _ in range(100):
        optimizer.zero_grad()
        (-likelihood(model(points), standardized)).backward()
        optimizer.step()
    seconds = time.process_time() - start
    with torch.no_grad():
        means = model.eval()(held[:, :-1]).mean * values.std() + values.mean()
    print(json.dumps({"seconds": seconds, "mse": (means - held[:, -1]).square().mean().item()}))


if __name__ == "__main__":
    main()
