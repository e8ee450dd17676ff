// Package pages has Linux supply the heap's first pages on another core, while the libraries start on
// this one. A fault for each page would be a quarter of a small run's time. It imports even less than
// the package collector, and so is initialized sooner.
package pages
