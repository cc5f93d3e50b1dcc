"""The library under the four processes, one subpackage a job."""
