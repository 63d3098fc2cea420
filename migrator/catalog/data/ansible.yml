# The oldest ansible-core that each `ansible` of Kubespray's requirements.txt takes.
# From `Requires-Dist` in the package's metadata; https://github.com/ansible-community/ansible-build-data builds it.
"7.6.0": "2.14.6"
"8.5.0": "2.15.5"
"9.5.1": "2.16.6"
"9.8.0": "2.16.9"
"9.13.0": "2.16.14"
"10.7.0": "2.17.7"
"11.13.0": "2.18.12"
