// Package page writes a report as one HTML file that needs no other file and runs no script.
package page
