"""Trains an image classifier. The playground models this program and runs none of it: see `man sim`."""

import argparse

import torch
import torchvision

parser = argparse.ArgumentParser()
parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
parser.add_argument("--epochs", type=int, default=50)
parser.add_argument("--lr", type=float, default=0.1)
args, _ = parser.parse_known_args()

images = torchvision.datasets.FakeData(transform=torchvision.transforms.ToTensor())
model = torchvision.models.resnet50().to(args.device)
optimiser = torch.optim.SGD(model.parameters(), lr=args.lr)

for epoch in range(1, args.epochs + 1):
    for batch, labels in torch.utils.data.DataLoader(images, batch_size=64):
        loss = torch.nn.functional.cross_entropy(model(batch.to(args.device)), labels.to(args.device))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"epoch {epoch}/{args.epochs}, loss {loss.item():.4f}")
