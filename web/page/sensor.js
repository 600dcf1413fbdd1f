// Turns a phone's motion sensor into the slope of its screen.

const RADIANS = Math.PI / 180;

/** How far the picture is turned from the sensor's axes, in degrees. An iPad counts
 * `screen.orientation` from landscape, but its sensor and `window.orientation` from portrait. */
const screenAngle = () => window.orientation ?? screen.orientation?.angle ?? 0;

/** @param {(right: number, up: number) => void} feel gets the downhill slope, in degrees */
export function followSensor(feel) {
  /** Takes the way that is up, along the phone's own axes.
   * @param {number} x @param {number} y @param {number} z */
  const report = (x, y, z) => {
    const slope = Math.atan2(Math.hypot(x, y), Math.abs(z)) / RADIANS;
    const downhill = Math.atan2(-y, -x) + screenAngle() * RADIANS;
    feel(slope * Math.cos(downhill), slope * Math.sin(downhill));
  };

  // Orientation is the steadier, and browsers agree on its signs. It needs a gyroscope, though.
  let hasOrientation = false;
  addEventListener("deviceorientation", ({ beta, gamma }) => {
    if (beta === null || gamma === null) return;
    hasOrientation = true;
    const [pitch, roll] = [beta * RADIANS, gamma * RADIANS];
    report(-Math.cos(pitch) * Math.sin(roll), Math.sin(pitch), Math.cos(pitch) * Math.cos(roll));
  });
  addEventListener("devicemotion", ({ accelerationIncludingGravity: up }) => {
    if (!hasOrientation && up && up.x !== null && up.y !== null) report(up.x, up.y, up.z ?? 0);
  });
}

/** Some browsers must be asked, during a tap. After a refusal, the pad still tilts the board. */
export function askForSensor() {
  const asker = /** @type {{ requestPermission?: () => Promise<string> } | undefined} */ (
    /** @type {unknown} */ (window.DeviceOrientationEvent)
  );
  asker?.requestPermission?.().catch(() => {});
}
