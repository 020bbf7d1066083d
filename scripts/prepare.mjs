/** Builds dist/ when npm installs the checkout, packs it, or installs it from a git URL. */
import { installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";

installPackages();
node("scripts/build.mjs");
