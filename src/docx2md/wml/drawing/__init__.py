"""What drawings show: pictures, text boxes, charts and diagrams."""
