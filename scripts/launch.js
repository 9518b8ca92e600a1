// What `npm run X` starts. The command runs in this same process, so signals reach it directly.
await import("./build/build.js");
await import("../dist/bundle/cli.js");
