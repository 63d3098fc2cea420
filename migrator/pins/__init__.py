"""`--bump`: move what pins Kubespray along with each release, and say what cannot be moved."""
