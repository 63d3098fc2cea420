"""Files of Kubespray's variables that are not among an inventory's sources, and the scripts that pass them with -e."""
