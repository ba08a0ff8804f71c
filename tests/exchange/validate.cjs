// Prints what Khronos's validator finds wrong with each glTF file, and fails if there is any.
const validator = require("gltf-validator");
const fs = require("fs");

for (const file of process.argv.slice(2)) {
    validator.validateBytes(new Uint8Array(fs.readFileSync(file))).then(({issues}) => {
        for (const issue of issues.messages.filter(({severity}) => severity <= 1)) {
            console.log(file, issue.code, issue.message);
            process.exitCode = 1;
        }
    });
}
