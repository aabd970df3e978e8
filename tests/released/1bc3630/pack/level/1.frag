// SPDX-License-Identifier: 0BSD
out vec4 fragment;
void main() { fragment = vec4(0.2, 0.4, 0.6, 1.0); }
