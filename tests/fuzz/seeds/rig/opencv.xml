<?xml version="1.0"?>
<opencv_storage>
<image_width>640</image_width><image_height>480</image_height>
<camera_matrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt>
<data>500 0 320 0 500 240 0 0 1</data></camera_matrix>
<distortion_coefficients><rows>5</rows><cols>1</cols><dt>d</dt><data>-0.2 0.05 0 0 0</data></distortion_coefficients>
</opencv_storage>
