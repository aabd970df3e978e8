// Gives each program to WebGL 1. `programs`, which the test defines, has the texts of the two stages of each.

/** @returns {Promise<string[]>} For each program, why it is refused; empty if it is not. */
async function run() {
  const gl = document.createElement("canvas").getContext("webgl");
  gl.getExtension("OES_standard_derivatives");
  /** @param {string} text @param {number} stage */
  const refusal = (text, stage) => {
    const shader = gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][stage]);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    const log = gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? "" : gl.getShaderInfoLog(shader) || "no context";
    gl.deleteShader(shader);
    return log;
  };
  return programs.map((stages) => stages.map(refusal).join(""));
}
